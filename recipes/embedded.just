# Install the cross compilers and simulators of the small targets (Debian or Ubuntu, about 380 MB)
[no-exit-message]
embedded-tools:
    @scripts/debian-packages gcc libc6-dev libsimavr-dev libunicorn-dev \
        gcc-avr avr-libc gcc-arm-linux-gnueabi gcc-mipsel-linux-gnu
