"""Times as a person reads them."""

from datetime import datetime


def local_time(moment: str) -> str:
    return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M}"


def when_and_by(moment: str, by: str) -> str:
    return f"{local_time(moment)} by {by}"
