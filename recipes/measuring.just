# Measure how well figures repeat and agree with known costs (see docs/reference/method.md)
[no-exit-message]
method-trials *trials:
    @python -P -u scripts/method/trials.py "$@"
