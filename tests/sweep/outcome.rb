module Sweep
  # Text that is the same wherever a call has done the same.
  module Outcome
    LONG = 1000
    ACCIDENTS = /0x\h{16}|(?<=fd )\d+|(?<=tancho-sweep-)\d+|(?<=127\.0\.0\.1, )\d+|(?<=127\.0\.0\.1:)\d{5}| @dictionaries=\{.*?\}|fd:\d+ /n

    # A damaged object shows when it is used. The encoding of a description is left open, as CRuby's are haphazard.
    def self.of_value(value, is_description: false)
      Meddler.watch(nil)
      text = case value
      when String, Array, Integer then value.size < LONG ? value.inspect : "#{value.class} of #{value.size}"
      when Enumerator then [value.class, (value.first(2) rescue $!.class)].inspect
      when File::Stat then value.ftype
      when IO then value.closed? ? "closed" : "open at #{value.pos rescue nil}"
      when StringIO then [value.string&.byteslice(0, LONG), value.pos].inspect
      when Kernel then value.inspect
      else "a basic object"
      end
      text.b.gsub(ACCIDENTS, "") + (String === value && !is_description ? " in #{value.encoding}" : "")
    end

    def self.of_error(error)
      "raised #{error.class}: #{error.message.b.gsub(ACCIDENTS, "")}"
    rescue Exception
      "raised #{error.class}"
    end
  end
end
