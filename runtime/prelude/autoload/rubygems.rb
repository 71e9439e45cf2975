# defines: Gem
require "rubygems"
