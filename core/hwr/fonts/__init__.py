"""The fonts that hwr shows text in, so that it needs none from the system. OFL.txt has their licence."""

from pathlib import Path

LATIN = Path(__file__).with_name("BeVietnamPro.ttf")
TIBETAN = Path(__file__).with_name("NotoSerifTibetan.ttf")
