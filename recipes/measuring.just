# Measure how well figures repeat and agree with known costs (about 9 minutes; see docs/method.md)
[no-exit-message]
method-trials *trials:
    @python -P -u scripts/method/trials.py "$@"
