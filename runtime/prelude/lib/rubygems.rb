# Loads the installed RubyGems, and tells it what has been activated without it.
standard = Primitive.library_installation[:standard] or Primitive.library_explain_absence("rubygems")
Primitive.library_add_standard_folders
Primitive.state[:library_rubygems] = true
Primitive.forget_constant(Object, :Gem)
Kernel.remove_method(:gem)
require "#{standard}/rubygems.rb"
Primitive.library_active_gems.each_value do |active|
  gem active[:name], active[:version]
rescue Gem::LoadError
  # Its files are on the load path all the same.
end
