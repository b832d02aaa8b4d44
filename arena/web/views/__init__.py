"""What each page shows. However large the contest, a page has a bounded size."""
