CALLPATH_MODEL_LOADERS = ["integrations.knowledge.passages.load"]
CALLPATH_PUBLISH_CHECKS = ["integrations.knowledge.checks.missing_bases"]
