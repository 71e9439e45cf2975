# not yet closed
class Date
  # The offsets of zones as dates write them.
  module Zone
    HOURS = {
      -12 => "idlw", -11 => "nt", -10 => "hst hast ahst hawaiian", -9 => "akst yst hdt hadt alaskan",
      -8 => "pst akdt ydt pacific", -7 => "mst pdt mountain", -6 => "cst mdt central", -5 => "est cdt cot pet eastern",
      -4 => "ast edt clt vet atlantic", -3.5 => "nst newfoundland", -3 => "adt art brt clst uyt", -2.5 => "ndt", -2 => "brst",
      0 => "ut utc gmt z wet greenwich", 1 => "bst cet met mez mewt west wat", 2 => "cest eet mest mesz sast cat",
      3 => "eest msk eat", 3.5 => "irst iran", 4 => "msd gst", 4.5 => "aft afghanistan", 5 => "pkt", 5.5 => "ist india",
      5.75 => "npt nepal", 6.5 => "mmt myanmar", 7 => "ict wib", 8 => "sgt hkt awst myt pht china taipei",
      9 => "jst kst tokyo korea", 9.5 => "acst", 10 => "aest tasmania", 10.5 => "acdt", 11 => "aedt", 12 => "nzst nzt idle fiji",
      13 => "nzdt tonga"
    }
    OFFSETS = HOURS.flat_map { |hours, names| names.split.map { |name| [name, (hours * 3600).to_i] } }.to_h
    "yxwvutsrqponzabcdefghiklm".each_char.with_index(-12) { |letter, hours| OFFSETS[letter] = hours * 3600 }

    # Seconds east, or nil.
    def self.offset(zone)
      name = zone.downcase.split.join(" ").delete_suffix(" standard time")
      plain = name.delete_suffix(" daylight time").delete_suffix(" dst")
      return OFFSETS[plain] + (plain == name ? 0 : 3600) if OFFSETS.key?(plain)
      sign, digits, rest = name.match(/\A(?:gmt|utc?)?([-+])(\d+)(.*)/)&.captures
      seconds = magnitude(digits, rest) if sign
      seconds && (sign == "-" ? -seconds : seconds)
    end

    def self.magnitude(digits, rest)
      if rest.start_with?(":")
        _, minutes, seconds = rest.split(":").map(&:to_i)
        digits.to_i * 3600 + minutes.to_i * 60 + seconds.to_i if digits.to_i < 24 && minutes.to_i < 60 && seconds.to_i < 60
      elsif rest.start_with?(".", ",")
        Primitive::Complexes.whole_if_possible("#{digits}.#{rest[1, 7]}".to_r * 3600) if digits.to_i < 24
      else
        digits = "0#{digits}" if digits.size.odd?
        digits[0, 2].to_i * 3600 + digits[2, 2].to_i * 60 + digits[4, 2].to_i
      end
    end
  end
  private_constant :Zone
end
