require "date"

module Parsers
  MOMENT = DateTime.new(2024, 2, 29, 23, 5, 9.25r, "+05:30")
  TEMPLATES = [
    "%F", "%FT%T%:z", "%F %T.%L %z", "%Y%m%dT%H%M%SZ", "%G-W%V-%u", "%Y-%j", "%a, %d %b %Y %T %z",
    "%a, %d %b %Y %T GMT", "%A, %d-%b-%y %T GMT", "%c", "%B %-dth, %Y %I:%M %p", "%D %R EST", "H%y.%m.%d", "--%m-%d",
    "%s", "%Q", "%C%y %U %w", "%d.%m.%Y"
  ].freeze

  directives = [*"a".."z", *"A".."Z"].map { "%#{it}" } + %w[% %% %+ %- %_ %0 %^ %# %: %:: %10 %E %O]
  words = %w[- + : . , / ' T W Z z 0 00 24 60 -1 bc pm st jan sun utc gmt+ daylight time R h m s] << " "
  text = -> { MOMENT.strftime(TEMPLATES.sample(random: it)) }
  refusals = [ArgumentError, RangeError]

  generator, too_wide = -> { string_of(directives, 4, it) }, [ArgumentError, Errno::ERANGE]
  Format.define("strftime", generator:, tokens: directives, refusals: too_wide, sizes: true) do |template|
    [Time.at(1r / 3, in: "-00:00:01"), Time.utc(-10**20), MOMENT, Date.new(-1, 1, 1)].map { it.strftime(template) }
  end

  both = ->(random) { TEMPLATES.sample(random:).then { [it, MOMENT.strftime(it)] } }
  Format.define("strptime", generator: both, tokens: directives + words, refusals:) do |template, written|
    [Date._strptime(written, template), DateTime.strptime(written, template).ajd]
  end

  Format.define("Date.parse", generator: text, tokens: words, refusals:) do |written|
    %i[parse iso8601 rfc3339 xmlschema rfc2822 httpdate jisx0301].map do |reader|
      attempt(*refusals) { DateTime.public_send(reader, written).to_s }
    end
  end

  stamp = -> { MOMENT.strftime(["%Y", "%F %T", "%FT%T.%NZ", "%F %T %:z", "%F %T %::z", "-%F %T A"].sample(random: it)) }
  Format.define("Time.new", generator: stamp, tokens: words, refusals:) do |written|
    Time.new(written, precision: nil).inspect
  end
end
