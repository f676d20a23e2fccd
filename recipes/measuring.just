# Measure how well figures repeat and agree with known costs (about 10 minutes; see docs/method.md)
[no-exit-message]
method-trials *trials:
    @python -P -u scripts/method/trials.py "$@"
