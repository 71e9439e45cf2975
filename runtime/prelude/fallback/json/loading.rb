module JSON
  # The parts of parsing that the native half leaves to Ruby.
  module Loading
    class << self
      # Turns the options that choose classes into steps of `on_load`.
      def parser_options(options)
        object_class = options[:object_class]
        array_class = options[:array_class]
        additions = options.fetch(:create_additions, false) != false
        return options unless object_class || array_class || additions
        if additions && options[:symbolize_names]
          raise ArgumentError, "options :symbolize_names and :create_additions cannot be  used in conjunction"
        end

        on_load = lambda do |value|
          was_object = Hash === value
          if was_object && object_class
            value = value.each_with_object(object_class.new) { |(key, member), object| object[key] = member }
          elsif array_class && Array === value
            value = value.each_with_object(array_class.new) { |member, array| array << member }
          end
          value = addition(value, was_object, options[:match_string]) if additions
          options[:on_load] ? options[:on_load].call(value) : value
        end
        options.merge(on_load:)
      end

      def load(source, callback, options, defaults)
        options, callback = callback, nil if Hash === callback && !options
        options = options ? defaults.merge(options) : defaults
        options = options.merge(on_load: callback.to_proc) if callback
        if source.respond_to?(:to_str) then source = source.to_str
        elsif source.respond_to?(:to_io) then source = source.to_io.read
        elsif source.respond_to?(:read) then source = source.read
        end
        JSON.parse(options[:allow_blank] && (source.nil? || source.empty?) ? "null" : source, options)
      end

      private

      def addition(value, was_object, string_classes)
        if was_object && (path = value[JSON.create_id])
          maker = constant(path)
          creatable = maker.respond_to?(:json_creatable?) ? maker.json_creatable? : maker.respond_to?(:json_create)
        elsif string_classes && String === value
          creatable, maker = string_classes.find { |pattern, _| pattern.match?(value) }
        end
        creatable ? maker.json_create(value) : value
      end

      def constant(path)
        Object.const_get(path)
      rescue NameError => error
        raise ArgumentError, "can't get const #{path}: #{error}"
      end
    end
  end
  private_constant :Loading
end
