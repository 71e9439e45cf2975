# Marshal keeps a Time as two words of UTC fields, with the finer details in hidden variables of that String.
class Time
  private

  def _dump(_limit = -1)
    fields = getutc
    stored_year = (fields.year - 1900).clamp(0, 0xffff)
    high = 1 << 31 | (utc? ? 1 << 30 : 0) | stored_year << 14 | (fields.month - 1) << 10 | fields.day << 5 | fields.hour
    dump = [high, fields.min << 26 | fields.sec << 20 | usec].pack("VV")
    excess = (fields.year - 1900 - stored_year).abs
    dump << Marshal.dump(excess.digits(256).size)[3..] << excess.digits(256).pack("C*") if excess != 0
    Primitive::Numbers.copy_named_variables(self, dump)
    nano = Primitive::Times.nanoseconds(self) % 1000
    if nano != 0
      Primitive::Times.annotate(dump, :nano_num, nano.numerator)
      Primitive::Times.annotate(dump, :nano_den, nano.denominator)
    end
    Primitive::Times.annotate(dump, :submicro, ["%03d" % nano.floor].pack("H*").delete_suffix("\0")) if nano >= 1
    Primitive::Times.annotate(dump, :offset, utc_offset) unless utc?
    Primitive::Times.annotate(dump, :zone, Primitive::Times.kind(self) == :object ? dispatch(zone).name : zone)
    dump
  end
end

module Primitive::Times
  def self.load(kind, dump)
    raise TypeError, "marshaled time format differ" if dump.bytesize < 8
    high, low = dump.unpack("VV")
    return kind.at(high, low) if high[31] == 0
    year = high[14, 16] + 1900
    if dump.bytesize > 8
      length = dump.getbyte(8)
      excess = dump.bytes.drop(length > 4 ? 9 : 9 + length).reverse.inject(0) { |sum, byte| sum << 8 | byte }
      year += year == 1900 ? -excess : excess
    end
    year = Primitive.to_int(annotation(dump, :year) || year)
    days = gregorian_days(year + high[10, 4] / 12, high[10, 4] % 12 + 1, high[5, 5])
    microseconds = (((days * 24 + high[0, 5]) * 60 + low[26, 6]) * 60 + low[20, 6]) * 1_000_000 + low[0, 20]
    time = new(kind, Primitive::Complexes.whole_if_possible(microseconds * 1000 + dumped_nanoseconds(dump)))
    Primitive::Numbers.copy_named_variables(dump, time)
    add_leap_seconds(set_utc(time), low[20, 6])
    high[30] == 1 ? time : restore_zone(time, dump)
  end

  def self.dumped_nanoseconds(dump)
    numerator, denominator = annotation(dump, :nano_num), annotation(dump, :nano_den)
    return exact(numerator).quo(exact(denominator)) if numerator && denominator
    digits = Primitive.try_to_str(annotation(dump, :submicro))&.unpack1("H3")
    digits&.match?(/\A\d+\z/) ? digits.ljust(3, "0").to_i : 0
  end

  def self.restore_zone(time, dump)
    offset = (check_offset(exact(annotation(dump, :offset))) rescue nil)
    name = Primitive.try_to_str(annotation(dump, :zone))
    zone = name && (find_zone(Primitive.class_of(time), name) rescue nil)
    return move_to(time, zone) if zone
    offset ? set_zone(time, :fixed, offset, name, false) : set_local(time)
  end
end
