# defines: GC::Profiler
module GC
  # It knows how many collections ran, and for how long, but not each one apart.
  module Profiler
    @__time = @__count = 0

    class << self
      def enabled? = !@__started.nil?

      def enable
        @__started ||= [GC.count, GC.total_time]
        nil
      end

      def disable
        @__count, @__time = totals
        @__started = nil
      end

      def clear
        @__time = @__count = 0
        @__started &&= [GC.count, GC.total_time]
        nil
      end

      def total_time = totals.last / 1e9

      def result
        count, time = totals
        enabled? && count > 0 ? "GC #{count} invokes, #{time / 1e6} ms in all.\n" : +""
      end

      def report(out = $stdout)
        dispatch(out) << result
        nil
      end

      internal

      def totals
        count, time = @__started || [GC.count, GC.total_time]
        [@__count + GC.count - count, @__time + GC.total_time - time]
      end
    end
  end
end
