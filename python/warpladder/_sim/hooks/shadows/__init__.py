"""Gives values in device code a shadow, which says that one is unset, has overflowed, or points
into a local variable. common/sim/shadow/ has the rules, and makes the findings."""
