/** The one pipeline, and its ports. */
module dev.sluice.application {
    requires transitive dev.sluice.domain;

    exports dev.sluice.application.answer;
    exports dev.sluice.application.budget;
    exports dev.sluice.application.catalog;
    exports dev.sluice.application.console;
    exports dev.sluice.application.doctor;
    exports dev.sluice.application.health;
    exports dev.sluice.application.pipeline;
    exports dev.sluice.application.port.in;
    exports dev.sluice.application.port.out;
    exports dev.sluice.application.spi;
}
