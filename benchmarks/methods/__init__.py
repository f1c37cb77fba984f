"""The published methods beside their papers: a module for each, with `report(sets)`."""
