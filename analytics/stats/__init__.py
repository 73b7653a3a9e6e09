"""Statistics on a cohort's drivers."""
