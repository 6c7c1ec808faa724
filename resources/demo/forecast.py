"""Fetches tomorrow's forecast for a city."""

import json
from urllib.error import URLError
from urllib.parse import quote
from urllib.request import urlopen

from config import ENVIRONMENTS


def fetch_forecast(city, environment="dev"):
    config = ENVIRONMENTS[environment]
    url = f"{config.API_URL}/forecast/{quote(city)}"
    for retries_left in range(config.RETRIES, -1, -1):
        try:
            with urlopen(url, timeout=config.TIMEOUT) as response:
                return json.load(response)
        except URLError:
            if retries_left == 0:
                raise
