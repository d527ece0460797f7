"""From the results of jobs to reports."""
