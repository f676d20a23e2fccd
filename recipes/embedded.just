# Install the cross compilers and simulators of the small targets (Debian or Ubuntu, about 380 MB)
[no-exit-message]
embedded-tools:
    @scripts/embedded-tools
