package dev.sluice.bootstrap.client.merge;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Takes Sluice's outdated rules out of a JSON file's lists. Where a client has no rule that says "ask", only that stops
 * it from allowing a saved query that once read and now writes.
 */
final class StaleRules {
    private static final Pattern COMMA = Pattern.compile("(?:\\s++|//[^\\n]*+|(?s:/\\*.*?\\*/))*+,");

    private final String prefix;
    private final StringBuilder text;
    private final List<Merged.Difference> differences = new ArrayList<>();

    private StaleRules(String old, String prefix) {
        this.prefix = prefix;
        this.text = new StringBuilder(old);
    }

    /** Where a wanted list has items with the prefix, the old list loses all others that have it. */
    static Merged removed(String old, String wanted, String prefix) {
        StaleRules stale = new StaleRules(old, prefix);
        boolean more = !JsonSpan.isEmpty(old);
        while (more) {
            more = stale.removeOne("", JsonSpan.parse(stale.text.toString()), JsonSpan.parse(wanted));
        }
        return new Merged(stale.text.toString(), stale.differences);
    }

    private boolean removeOne(String place, JsonSpan have, JsonSpan want) {
        for (Map.Entry<String, JsonSpan> field : want.fields().entrySet()) {
            JsonSpan present = have.fields().get(field.getKey());
            String below = place.isEmpty() ? field.getKey() : place + "." + field.getKey();
            if (present != null && removeOne(below, present, field.getValue())) {
                return true;
            }
        }
        List<String> kept = want.scalars();
        if (!have.fields().isEmpty() || kept.stream().noneMatch(rule -> rule.startsWith(prefix))) {
            return false;
        }
        List<JsonSpan> items = have.children();
        for (int i = 0; i < items.size(); i++) {
            String rule = items.get(i).scalar();
            if (rule.startsWith(prefix) && !kept.contains(rule)) {
                differences.add(new Merged.Difference(place, items.get(i).in(text.toString()), ""));
                cut(items, i);
                return true;
            }
        }
        return false;
    }

    /** The item goes with one comma, and with its line if nothing else is on that. Comments stay. */
    private void cut(List<JsonSpan> items, int index) {
        JsonSpan item = items.get(index);
        boolean hadComma = cutCommaAfter(item);
        int lineStart = text.lastIndexOf("\n", item.start());
        int lineEnd = text.indexOf("\n", item.end());
        boolean alone = lineStart >= 0
                && lineEnd >= 0
                && text.substring(lineStart, lineEnd).strip().equals(item.in(text.toString()));
        text.delete(alone ? lineStart : item.start(), alone ? lineEnd : item.end());
        if (!hadComma && index > 0) {
            cutCommaAfter(items.get(index - 1));
        }
    }

    private boolean cutCommaAfter(JsonSpan item) {
        Matcher comma = COMMA.matcher(text).region(item.end(), text.length());
        boolean found = comma.lookingAt();
        if (found) {
            text.deleteCharAt(comma.end() - 1);
        }
        return found;
    }
}
