"""The practice site: fresh variants, marked at once, with a history that decides what comes next."""
