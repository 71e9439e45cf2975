# A zone is the system's (nil), UTC, a fixed offset, or an object that converts times itself.
module Primitive::Times
  def self.set_utc(time) = set_zone(time, :utc, 0, nil, false)
  def self.set_offset(time, offset) = :utc == offset ? set_utc(time) : set_zone(time, :fixed, offset, nil, false)

  def self.move_to(time, zone)
    return set_local(time) if zone.nil?
    zone = resolve_zone(time, zone, :utc_to_local)
    return set_offset(time, zone) if Numeric === zone || :utc == zone
    moment = for_zone_object(time.to_i)
    set_zone_object(time, zone, seconds_from_zone_object(dispatch(zone).utc_to_local(moment)) - time.to_i)
  end

  def self.initialize_at_wall(time, wall, zone)
    if zone.nil? || :dst == zone || :std == zone
      return set_local(set_up(time, from_local_wall(wall, :dst == zone)))
    end
    zone = resolve_zone(time, zone, :local_to_utc)
    if Numeric === zone || :utc == zone
      wall = Primitive::Complexes.whole_if_possible(wall - zone * 1_000_000_000) unless :utc == zone
      return set_offset(set_up(time, wall), zone)
    end
    seconds = wall.div(1_000_000_000)
    answer = dispatch(zone).local_to_utc(for_zone_object(seconds))
    offset = seconds - (Time === answer ? answer.to_i : seconds_from_zone_object(answer))
    set_zone_object(set_up(time, wall - offset * 1_000_000_000), zone, offset)
  end

  # A wall time that occurs twice goes by `prefers_dst`, and one in a gap by the offset before it.
  def self.from_local_wall(wall, prefers_dst)
    seconds = wall.div(1_000_000_000)
    before, after = system_rule(seconds - 86_400), system_rule(seconds + 86_400)
    offset = before[0]
    if offset != after[0]
      fitting = [before, after].select { |candidate, _| system_rule(seconds - candidate)[0] == candidate }
      offset = (prefers_dst ? fitting.first : fitting.last)[0] unless fitting.empty?
    end
    wall - offset * 1_000_000_000
  end

  # Gives `:utc`, an offset, or an object that has the `conversion` method.
  def self.resolve_zone(time, zone, conversion)
    return zone if !(Integer === zone) && !(String === zone) && Primitive.responds_to?(zone, conversion)
    name = Primitive.try_to_str(zone)
    return check_offset(exact(zone)) unless name
    found = offset_from_name(name) || find_zone(Primitive.class_of(time), name)
    return Integer === found ? check_offset(found) : found if found
    shown = name.encoding.ascii_compatible? ? name : name.inspect
    raise ArgumentError, %("+HH:MM", "-HH:MM", "UTC" or "A".."I","K".."Z" expected for utc_offset: #{shown})
  end

  def self.find_zone(kind, name)
    Primitive.responds_to?(kind, :find_timezone) ? dispatch(kind).find_timezone(name) : nil
  end

  def self.check_offset(offset) = offset.abs < 86_400 ? offset : raise(ArgumentError, "utc_offset out of range")

  def self.for_zone_object(seconds) = set_utc(new(Time, seconds * 1_000_000_000))

  # The wall time in what a zone object gave, in seconds.
  def self.seconds_from_zone_object(answer)
    return answer.to_i + answer.utc_offset if Time === answer
    return answer if Integer === answer
    return exact(dispatch(answer).to_i) unless Primitive.responds_to?(answer, :year)
    wall(*%i[year mon mday hour min sec].map { |name| answer.__send__(name) }).div(1_000_000_000)
  end

  def self.set_zone_object(time, zone, offset)
    is_dst = Primitive.responds_to?(zone, :dst?) && dispatch(zone).dst?(for_zone_object(time.to_i))
    set_zone(time, :object, check_offset(offset), zone, is_dst)
  end

  def self.zone_abbreviation(time)
    zone = time.zone
    return zone unless kind(time) == :object
    moment = for_zone_object(time.to_i)
    if Primitive.responds_to?(zone, :abbr) then dispatch(zone).abbr(moment)
    elsif Primitive.responds_to?(zone, :strftime) then dispatch(zone).strftime("%Z", moment)
    elsif Primitive.responds_to?(zone, :name) then dispatch(zone).name
    end
  end
end
