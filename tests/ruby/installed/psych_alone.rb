require "psych"

p Psych.load("a: [1, two]")
