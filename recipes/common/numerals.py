"""Numbers as people write them: amounts, dates, codes and telephone numbers."""

from hwr_imaging.chance import Random, between, happens, pick


def digits(rng: Random, fewest: int, most: int) -> str:
    return "".join(pick(rng, "0123456789") for _ in range(between(rng, fewest, most)))


def amount(rng: Random) -> str:
    thousands, point = pick(rng, [(".", ","), (",", ".")] * 2 + [(" ", ",")])
    groups = [pick(rng, ["000", digits(rng, 3, 3), digits(rng, 1, 1) + "00"]) for _ in range(between(rng, 0, 3))]
    whole = thousands.join([str(between(rng, 0, pick(rng, [9, 99, 999]))), *groups])
    return whole + point + digits(rng, 1, 2) if happens(rng, 0.3 if groups else 0.9) else whole


def entry(rng: Random) -> str:
    """What a cell of a score sheet, a register or an invoice holds."""
    whole, point = str(between(rng, 0, 10)), pick(rng, ",,,.")
    day = f"{between(rng, 1, 31):0{between(rng, 1, 2)}}/{between(rng, 1, 12):0{between(rng, 1, 2)}}"
    marks = [
        whole,
        whole,
        whole,
        *(whole[-1] + point + pick(rng, [*"55550", "25", "75", digits(rng, 1, 1)]) for _ in "ab"),
    ]
    return pick(rng, [*marks, *marks, digits(rng, 2, 3), amount(rng), day, f"{day}/{between(rng, 1950, 2035)}"])


def number(rng: Random) -> str:
    kind = rng.random()
    if kind < 0.35:
        return digits(rng, 1, 10)
    if kind < 0.45:  # CTC must put a blank between equal neighbours, however close they are
        return digits(rng, 0, 3) + digits(rng, 1, 1) * between(rng, 2, 5)
    if kind < 0.75:
        return pick(rng, ["-", *[""] * 15]) + amount(rng) + pick(rng, [*[""] * 6, "đ", "đ", "đ", " đ", "%", ".-", "."])
    if kind < 0.8:
        return digits(rng, 1, 2) + "%"
    return pick(rng, ".,--// ").join(digits(rng, 1, 4) for _ in range(between(rng, 2, 3)))
