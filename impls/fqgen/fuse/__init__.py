"""The trace compiler: a whole trace as one function. No part of it knows a trace by name."""
