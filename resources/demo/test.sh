# Run with: bash test.sh

. ./report.sh

passed=0
failed=0

expect() {
  local wanted=$1 got
  shift
  got=$("$@")
  if [[ $got == "$wanted" ]]; then
    passed=$((passed + 1))
    echo "ok    $*"
  else
    failed=$((failed + 1))
    echo "FAIL  $*: wanted $wanted, got $got"
  fi
}

expect 212 to_fahrenheit 100
expect 62 to_mph 100
expect calm describe_wind 5
expect breezy describe_wind 30
expect gale describe_wind 70

echo "$passed passed, $failed failed"
((failed == 0))
