# defines: Gem
Primitive::Gems.load_rubygems
