# RbConfig is always defined, as it is in CRuby once RubyGems has loaded.
