# The library finds the place of an error through RubyVM. Once it is loaded, it writes the excerpts itself.
Primitive::Spots.disable(:error_highlight)

module ErrorHighlight
  def self.spot(subject, backtrace_location: nil, point_type: nil, **options)
    if Object.const_defined?(:Prism) && Prism::Node === subject
      return const_get(:Spotter).new(subject, point_type: point_type || :name, **options).spot
    end
    raise TypeError, "Exception is expected" unless Exception === subject
    point_type = :args if !backtrace_location && (TypeError === subject || ArgumentError === subject)
    location = backtrace_location || subject.backtrace_locations&.first
    Primitive::Spots.spot(location, point_type || :name) if Thread::Backtrace::Location === location
  end
end
