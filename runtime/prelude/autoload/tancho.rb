# defines: Tancho
module Tancho
  module JIT; end

  module Profiler
    class Profile
      # The name chooses the form: a page for .html, text for .txt, and otherwise speedscope's JSON.
      def write(path)
        File.write(path, Primitive::Profiles.text_for(self, File.path(path)))
        self
      end

      def inspect = Primitive.default_description(self)
    end

    def self.run(**options)
      raise ArgumentError, "no block given" unless block_given?
      start(**options)
      begin
        yield
      ensure
        profile = stop
      end
      profile
    end
  end
end

Primitive.define_builtins("tancho")
