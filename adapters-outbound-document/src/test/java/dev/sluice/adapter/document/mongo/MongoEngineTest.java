package dev.sluice.adapter.document.mongo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.adapter.common.json.JacksonJson;
import dev.sluice.domain.guard.Guard;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class MongoEngineTest {
    @Test
    void theExamplesInTheToolsDescriptionsAreValidInput() {
        MongoEngine plugin = new MongoEngine();
        Guard guard = plugin.guard(new JacksonJson());
        var wording = plugin.engine().wording();
        for (Tool tool : new Tool[] {Tool.DB_QUERY, Tool.DB_WRITE}) {
            String description = Objects.requireNonNull(tool.writes() ? wording.write() : wording.read());
            for (String example : description.replace("MongoDB: ", "").split(" or ", -1)) {
                assertThat(guard.judge(Request.of(tool, null, example)).needs().writes())
                        .isEqualTo(tool.writes());
            }
        }
    }
}
