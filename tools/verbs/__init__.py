"""The verbs that read a campaign or work on its files. Each gives data for a front end."""
