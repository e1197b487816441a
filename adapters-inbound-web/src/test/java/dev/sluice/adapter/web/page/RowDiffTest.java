package dev.sluice.adapter.web.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.adapter.common.json.JacksonJson;
import dev.sluice.application.port.in.ProposedWrite;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowDiffTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            update        | false | {"id":1,"n":2}  | {"n":3}      | changed | n: 2 > 3
            update        | false | {"id":1,"n":2}  | {"n":2}      | changed | ''
            update        | false | {"n":null}      | {"n":"null"} | changed | n: null > "null"
            update        | false | {"key":"***"}   | {"key":"***"}| changed | key: "***" > "***"
            update        | true  | {"id":1,"n":2}  | {"id":1}     | changed | n: 2 > -
            update        | true  | "old"           | "new"        | changed | value: "old" > "new"
            insert        | false |                 | {"id":1}     | new     | id: - > 1
            delete        | false | {"id":1}        |              | deleted | id: 1 > -
            update        | false | {"id":1}        |              | its new values are not known | ''
            update delete | false | {"id":1}        |              | its new values are not known | ''
            """)
    void marksWhatChanges(String needs, boolean whole, String before, String after, String fate, String marked) {
        ProposedWrite.Row row = new ProposedWrite.Row("t", parsed(before), parsed(after), whole);
        RowDiff diff = RowDiff.of(row, PagesTest.write("x", row, List.of(needs.split(" ", -1))));
        assertThat(diff.fate().text()).isEqualTo(fate);
        assertThat(diff.cells().stream()
                        .filter(RowDiff.Cell::changed)
                        .map(cell -> cell.column() + ": " + side(cell.before()) + " > " + side(cell.after()))
                        .collect(Collectors.joining(", ")))
                .isEqualTo(marked);
    }

    private static @Nullable Value parsed(@Nullable String json) {
        return json == null ? null : new JacksonJson().parse(json);
    }

    private static String side(@Nullable String text) {
        return text == null ? "-" : text;
    }
}
