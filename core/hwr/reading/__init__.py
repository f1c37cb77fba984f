"""From a page to its text, with one profile. `recognizer` is the way in."""
