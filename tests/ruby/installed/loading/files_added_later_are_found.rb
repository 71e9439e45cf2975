# Whatever require remembers about the load path, it follows changes to the path, the folders and the features.
require_relative "support/gems"

Dir.mktmpdir do |home|
  install(home, "widget", "1.0.0", { "widget.rb" => "", "widget/old.rb" => "" })
  run(home, <<~RUBY)
    require "widget"
    folder = $LOAD_PATH.grep(/widget/).first
    %w[gadget widget/new].each { File.write("\#{folder}/\#{it}.rb", "puts '\#{it}'") }
    p require("gadget"), require("widget/new"), require("widget/../widget/new"), require("widget//new.rb")
    $LOADED_FEATURES.pop
    p require("widget/new")
  RUBY

  first, second = %w[first second].map { FileUtils.mkdir_p("#{home}/#{it}/lib").first }
  $LOAD_PATH.push(first, second)
  File.write("#{second}/one.rb", "puts 'one from the second'")
  require "one"
  [first, second].each { File.write("#{it}/two.rb", "puts 'two from the #{File.basename(File.dirname(it))}'") }
  require "two"

  $LOAD_PATH[-2..] = ["lib"]
  [first, second].each do |folder|
    Dir.chdir(File.dirname(folder)) { p require("two") }
  end
end
