package dev.sluice.adapter.document.search;

import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The three marks at which a cluster acts on a filling disk. Each is a share that may be used, as {@code 85%} or {@code
 * 0.85}, or a size that must stay free, as {@code 50gb}.
 */
record DiskWatermarks(Value settings) {
    static final String PATH = "/_cluster/settings?include_defaults=true&flat_settings=true&filter_path=*.*watermark*";

    /** A hosted cluster may not list its own. */
    private static final Map<String, String> USUAL = Map.of("low", "85%", "high", "90%", "flood_stage", "95%");

    private static final Pattern SIZE = Pattern.compile("([0-9.]+) *(?:([kmgtp])b?|b)");

    long passed(long total, long free) {
        return USUAL.keySet().stream()
                .filter(mark -> free < mustStayFree(mark, total))
                .count();
    }

    /** Elasticsearch caps what a share asks of a large disk. */
    private double mustStayFree(String mark, long total) {
        String limit = setting(mark).orElse(Objects.requireNonNull(USUAL.get(mark)));
        return bytes(limit).orElseGet(() -> {
            double share = Double.parseDouble(limit.replace("%", "")) / (limit.endsWith("%") ? 100 : 1);
            double headroom = setting(mark + ".max_headroom")
                    .flatMap(DiskWatermarks::bytes)
                    .orElse(Double.MAX_VALUE);
            return Math.min(total * (1 - share), headroom);
        });
    }

    private Optional<String> setting(String name) {
        return Stream.of("transient", "persistent", "defaults")
                .flatMap(scope -> Stream.ofNullable(
                        Trees.text(settings, scope, "cluster.routing.allocation.disk.watermark." + name)))
                .findFirst()
                .map(text -> text.strip().toLowerCase(Locale.ROOT));
    }

    private static Optional<Double> bytes(String text) {
        Matcher size = SIZE.matcher(text);
        if (!size.matches()) {
            return Optional.empty();
        }
        int power = size.group(2) == null ? 0 : "kmgtp".indexOf(size.group(2)) + 1;
        return Optional.of(Double.parseDouble(size.group(1)) * Math.pow(1024, power));
    }
}
