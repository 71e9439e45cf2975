# RubyGems wraps Kernel#warn to skip the frames of its `require`. Tancho hides those, as CRuby does.
