package dev.sluice.bootstrap.client.merge;

import dev.sluice.bootstrap.config.Quote;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JsonToken;

/** Merges one JSON object into another by splicing text, so that comments, order and layout stay. */
final class JsonMerge {
    private static final Pattern INDENTED_KEY = Pattern.compile("(?m)^([ \\t]+)\"");
    private static final Pattern COMMENT = Pattern.compile("//[^\\n]*|(?s:/\\*.*?\\*/)");

    private record Splice(int start, int end, String text) {}

    private final String old;
    private final String wanted;
    private final String indent;
    private final List<Splice> splices = new ArrayList<>();
    private final List<Merged.Difference> differences = new ArrayList<>();

    private JsonMerge(String old, String wanted) {
        this.old = old;
        this.wanted = wanted;
        Matcher key = INDENTED_KEY.matcher(old);
        this.indent = key.find() ? key.group(1) : "  ";
    }

    /** The wanted text is indented by two spaces. */
    static Merged merge(String old, String wanted) {
        return new JsonMerge(JsonSpan.isEmpty(old) ? (old.strip() + "\n{}\n").stripLeading() : old, wanted).merged();
    }

    private Merged merged() {
        merge(List.of(), JsonSpan.parse(old), JsonSpan.parse(wanted));
        StringBuilder text = new StringBuilder(old);
        splices.sort(Comparator.comparingInt(Splice::start));
        splices.reversed().forEach(splice -> text.replace(splice.start(), splice.end(), splice.text()));
        return new Merged(text.toString(), differences);
    }

    private void merge(List<String> path, JsonSpan have, JsonSpan want) {
        if (!want.kind().isStructStart()) {
            if (have.kind() != want.kind() || !have.scalar().equals(want.scalar())) {
                replace(path, have, want.in(wanted));
            }
        } else if (have.kind() == JsonToken.VALUE_NULL) {
            replace(path, have, want.in(wanted));
        } else if (have.kind() != want.kind()) {
            throw new CannotMerge((path.isEmpty() ? "the file" : place(path)) + " is not a JSON "
                    + (want.kind() == JsonToken.START_OBJECT ? "object" : "list") + ". Mend it.");
        } else if (want.kind() == JsonToken.START_OBJECT) {
            mergeFields(path, have, want);
        } else if (path.getLast().equals(ServerEntry.ARGUMENTS)) {
            List<String> arguments = ServerEntry.renewedArguments(have.scalars(), want.scalars());
            if (!arguments.equals(have.scalars())) {
                replace(path, have, Quote.forJson(arguments));
            }
        } else {
            List<String> items = new ArrayList<>(want.scalars());
            items.removeAll(have.scalars());
            append(path, have, items.stream().map(Quote::forJson).toList());
        }
    }

    private void mergeFields(List<String> path, JsonSpan have, JsonSpan want) {
        ServerEntry.requireSameKind(
                place(path), have.fields().keySet(), want.fields().keySet());
        List<String> added = new ArrayList<>();
        want.fields().forEach((name, value) -> {
            JsonSpan present = have.fields().get(name);
            if (present == null) {
                String margin = "\n" + "  ".repeat(path.size() + 1);
                added.add(Quote.forJson(name) + ": " + value.in(wanted).replace(margin, "\n"));
            } else {
                List<String> below = new ArrayList<>(path);
                below.add(name);
                merge(below, present, value);
            }
        });
        append(path, have, added);
    }

    private void replace(List<String> path, JsonSpan have, String text) {
        splices.add(new Splice(have.start(), have.end(), text));
        differences.add(new Merged.Difference(place(path), have.in(old), text));
    }

    /** The comma follows the last member, and the new ones follow any comment on that. */
    private void append(List<String> path, JsonSpan container, List<String> members) {
        if (members.isEmpty()) {
            return;
        }
        int close = container.end() - 1;
        if (!container.children().isEmpty()) {
            int last = container.children().getLast().end();
            if (!COMMENT.matcher(old.substring(last, close)).replaceAll("").contains(",")) {
                splices.add(new Splice(last, last, ","));
            }
        }
        String added = String.join(",\n", members);
        StringBuilder laidOut = new StringBuilder();
        added.lines().forEach(line -> {
            int depth = path.size() + 1 + (line.length() - line.stripLeading().length()) / 2;
            laidOut.append('\n').append(indent.repeat(depth)).append(line.stripLeading());
        });
        int from = old.substring(0, close).stripTrailing().length();
        splices.add(new Splice(from, close, laidOut + "\n" + indent.repeat(path.size())));
        differences.add(new Merged.Difference(place(path), "", added));
    }

    private static String place(List<String> path) {
        return String.join(".", path);
    }
}
