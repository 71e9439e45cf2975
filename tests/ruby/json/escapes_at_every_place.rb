require "json"

# Strings are searched in blocks, so each length and place takes its own path.
written = { '"' => '\\"', "\\" => "\\\\", "\x1f" => "\\u001f", "/" => "\\/", "\u2028" => "\\u2028", "é" => "é", "\x7f" => "\x7f" }
wrong = (0..35).to_a.product((0..18).to_a, written.to_a).reject do |before, after, (character, spelling)|
  text = "a" * before + character + " " * after
  JSON.generate(text, script_safe: true) == %("#{"a" * before}#{spelling}#{" " * after}") &&
    JSON.parse(JSON.generate(text)) == text
end
p wrong
