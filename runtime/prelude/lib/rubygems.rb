# Loads the installed RubyGems, and tells it what has been activated without it.
# not yet closed
standard = Primitive::Loading.installation[:standard] or Primitive::Loading.explain_absence("rubygems")
Primitive::Loading.add_standard_folders
Primitive.state[:library_rubygems] = true
Primitive::Loading.forget_constant(Object, :Gem)
Kernel.remove_method(:gem)
require "#{standard}/rubygems.rb"
Primitive::Loading.active_gems.each_value do |active|
  gem active[:name], active[:version]
rescue Gem::LoadError
  # Its files are on the load path all the same.
end
