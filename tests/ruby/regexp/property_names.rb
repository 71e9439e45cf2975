characters = ["a", "É", "\u0301", "٣", "中", "\u{10940}", "\u{1faea}", "\u{1acf}", "\u0378", "\u094d"]
%w[
  L Uppercase_Letter mn Nd Han Zinh Sidetic Unknown In_Greek_and_Coptic InSidetic Age=16.0 Age=17.0 Assigned Emoji
  Other-Alphabetic ID_Start Grapheme_Cluster_Break=Extend InCB=Linker Word Graph
].each { |name| puts "#{name} #{characters.grep(/\p{#{name}}/u).map(&:dump).join(" ")}" }
%w[Age=18.0 Nothing Script=Han].each { |name| /\p{#{name}}/u rescue puts $!.message }

["🇫🇷🇩🇪🇮", "👩‍👩‍👧a‍👧", "각ᄀ\r\n\u0301", "क्‍षिक", "\u0600a\u0903"].each do |text|
  p text.scan(/\X/).map(&:size), text.encode("UTF-16LE").grapheme_clusters.map(&:size)
end
