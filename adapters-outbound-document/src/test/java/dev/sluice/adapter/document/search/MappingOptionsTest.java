package dev.sluice.adapter.document.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.adapter.common.json.JacksonJson;
import org.junit.jupiter.api.Test;

class MappingOptionsTest {
    @Test
    void findsOptionsAtEveryDepthAndMarksScripts() {
        JacksonJson json = new JacksonJson();
        String mappings = """
                {"dynamic": "strict", "_meta": {"made": 1}, "runtime": {"day": {"type": "keyword", "script": "emit('x')"}},
                 "properties": {"type": {"type": "long"},
                   "book": {"properties": {"title": {"type": "text", "fields": {"raw": {"type": "keyword", "ignore_above": 9}}}}}}}""";
        assertThat(MappingOptions.of(json.parse(mappings)).stream()
                        .map(it -> it.name() + " " + json.write(it.definition()) + " " + it.program()))
                .containsExactlyInAnyOrder(
                        "dynamic \"strict\" false",
                        "column book.title.raw {\"ignore_above\":9} false",
                        "column day {\"script\":\"emit('x')\"} true");
    }
}
