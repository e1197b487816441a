package dev.sluice.adapter.sql.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.adapter.common.json.JacksonJson;
import dev.sluice.domain.sql.SqlBuilder;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.value.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A MySQL JSON value as a cell of an image. Its text alone would bring a date back as a string, and 1.50 as the double
 * 1.5. So the text, in hexadecimal, is followed by a mark for each value that it would change: in {@code 7B…7D["m2 DATE"]}
 * the second of all the objects' members is a date, and {@code e2} would be the second of all the arrays' elements.
 */
final class JsonImage {
    private static final Pattern MARK = Pattern.compile("\"([em])(\\d+) ([A-Z ]+)\"");

    /** No expression makes a JSON value of the others, such as BLOB and TIMESTAMP, from its text. */
    private static final Set<String> RESTORABLE =
            Set.of("DECIMAL", "DOUBLE", "INTEGER", "UNSIGNED INTEGER", "DATE", "TIME", "DATETIME");

    /** Each takes two of a statement's 65,535 placeholders. */
    private static final int MOST_MARKS = 1_000;

    /** The server's own limit. */
    private static final int MOST_NESTING = 101;

    /** The server's parser can also miss a double's last digit. */
    private static final String MARKS = """
            IFNULL((SELECT CAST(JSON_ARRAYAGG(CONCAT('%s', sluice_n, ' ', JSON_TYPE(sluice_v))) AS CHAR) \
            FROM JSON_TABLE(JSON_ARRAY(%s), '%s' COLUMNS (sluice_n FOR ORDINALITY, sluice_v JSON PATH '$')) sluice_parts \
            WHERE JSON_TYPE(sluice_v) NOT IN ('OBJECT', 'ARRAY', 'STRING') \
            AND (JSON_TYPE(sluice_v) <> JSON_TYPE(CAST(CAST(sluice_v AS CHAR) AS JSON)) \
            OR CAST(sluice_v AS CHAR) <> CAST(CAST(CAST(sluice_v AS CHAR) AS JSON) AS CHAR))), '')""";

    /** A server without JSON_TABLE can only tell that the text would change something, and says so with this. */
    private static final String UNMARKED = "!";

    private final List<Part> elements = new ArrayList<>();
    private final List<Part> members = new ArrayList<>();

    private record Part(String path, Value value) {}

    private JsonImage(Value document) {
        elements.add(new Part("$", document));
        addPartsOf(elements.getFirst());
    }

    static String cell(String quoted) {
        String text = "CAST(" + quoted + " AS CHAR)";
        String reread = "CAST(" + text + " AS JSON)";
        String marks = MARKS.formatted("e", quoted, "$**[*]") + ", " + MARKS.formatted("m", quoted, "$**.*");
        return "CONCAT(HEX(" + text + "), COALESCE(/*!80014 CONCAT(" + marks + "), */ IF(" + reread + " = " + quoted
                + " AND CAST(" + reread + " AS CHAR) = " + text + ", '', '" + UNMARKED + "')))";
    }

    /** What a cell holds that cannot be written back. It takes a cell of any type, since no other ends as these do. */
    static Optional<String> flawIn(String cell) {
        List<MatchResult> marks = marksOf(cell);
        if (marks.size() > MOST_MARKS) {
            return Optional.of("JSON with more than " + MOST_MARKS + " dates or decimals");
        }
        return cell.endsWith(UNMARKED) || marks.stream().anyMatch(mark -> !RESTORABLE.contains(mark.group(3)))
                ? Optional.of("JSON with a value whose type cannot be written back, such as a BLOB or a TIMESTAMP")
                : Optional.empty();
    }

    static SqlText value(String cell) {
        List<MatchResult> marks = marksOf(cell);
        String hex = marks.isEmpty() ? cell : cell.substring(0, cell.indexOf('['));
        SqlText text = MySqlImageForms.around("CONVERT(UNHEX(", Value.of(hex), ") USING utf8mb4)");
        if (marks.isEmpty()) {
            return text;
        }
        JsonImage image =
                new JsonImage(JacksonJson.parse(new String(HexFormat.of().parseHex(hex), UTF_8), MOST_NESTING));
        SqlBuilder typed = new SqlBuilder().text("JSON_REPLACE(").part(text);
        for (MatchResult mark : marks) {
            Part part = (mark.group(1).equals("e") ? image.elements : image.members)
                    .get(Integer.parseInt(mark.group(2)) - 1);
            typed.text(", ").value(Value.of(part.path())).text(", ").part(typed(part.value(), mark.group(3)));
        }
        return typed.text(")").build();
    }

    private static List<MatchResult> marksOf(String cell) {
        return cell.endsWith("]") ? MARK.matcher(cell).results().toList() : List.of();
    }

    /** In the order of the server's {@code **}: all that a container holds, and then what each of those holds. */
    private void addPartsOf(Part container) {
        List<Part> parts = new ArrayList<>();
        if (container.value() instanceof Value.Arr(List<Value> items)) {
            items.forEach(item -> parts.add(new Part(container.path() + "[" + parts.size() + "]", item)));
            elements.addAll(parts);
        } else if (container.value() instanceof Value.Obj(List<Value.Field> fields)) {
            for (Value.Field field : fields) {
                String name = new JacksonJson().write(Value.of(field.name()));
                parts.add(new Part(container.path() + "." + name, field.value()));
            }
            members.addAll(parts);
        }
        parts.forEach(this::addPartsOf);
    }

    private static SqlText typed(Value printed, String type) {
        String text = printed instanceof Value.Num(String digits) ? digits : ((Value.Text) printed).text();
        String end = switch (type) {
            case "DECIMAL" -> {
                BigDecimal number = new BigDecimal(text);
                yield "DECIMAL(" + Math.max(number.precision(), number.scale()) + ", " + number.scale() + "))";
            }
            // CAST knows DOUBLE only from 8.0.17.
            case "DOUBLE" -> "CHAR) + 0e0";
            case "INTEGER" -> "SIGNED)";
            case "UNSIGNED INTEGER" -> "UNSIGNED)";
            case "DATE" -> "DATE)";
            default -> type + "(6))";
        };
        // Bare, the placeholder would take the type of the cast, which for a decimal has 30 places.
        return MySqlImageForms.around("CAST(CONCAT(", Value.of(text), ") AS " + end);
    }
}
