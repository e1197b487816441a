/** The redis store. */
module dev.sluice.adapter.redis {
    requires transitive dev.sluice.application;

    exports dev.sluice.adapter.redis;
}
