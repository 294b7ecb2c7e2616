"""Tables, plots and pages for results."""
