"""Settings for the forecast service."""


class Dev:
    API_URL = "http://localhost:8000"
    DEBUG = True
    TIMEOUT = 30
    RETRIES = 0


class Prod:
    API_URL = "https://forecast.example.com"
    DEBUG = False
    TIMEOUT = 30
    RETRIES = 3


ENVIRONMENTS = {"dev": Dev, "prod": Prod}
