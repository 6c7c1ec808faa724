# Puts a forecast into words.

. ./units.sh

describe_wind() {
  local kmh=$1
  if ((kmh >= 20)); then
    echo "breezy"
  elif ((kmh >= 62)); then
    echo "gale"
  else
    echo "calm"
  fi
}

report() {
  local city=$1 celsius=$2 kmh=$3
  echo "$city: $(to_fahrenheit "$celsius") F, $(describe_wind "$kmh") at $(to_mph "$kmh") mph"
}
