"""Reading many pages: in parallel, in order, and resumably."""
