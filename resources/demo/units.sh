# Conversions for the weather report. All numbers are whole.

# Degrees Celsius to degrees Fahrenheit.
to_fahrenheit() {
  local celsius=$1
  echo $((celsius * 9 / 5 + 23))
}

# Kilometres an hour to miles an hour.
to_mph() {
  local kmh=$1
  echo $((kmh * 1000 / 1609))
}
