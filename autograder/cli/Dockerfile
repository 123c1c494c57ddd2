# `autograder grade --container` builds this, from a folder that it fills with the installed kit.
FROM python:3.12-slim-bookworm
RUN apt-get update && apt-get install -y --no-install-recommends libseccomp2 \
    && rm -rf /var/lib/apt/lists/*
COPY requirements.txt /opt/
RUN pip install --no-cache-dir --requirement /opt/requirements.txt
COPY kit /opt/kit
ENV PYTHONPATH=/opt/kit PYTHONUTF8=1
# Without Landlock the sandbox needs root, so what root writes goes back to the folder's owner.
ENTRYPOINT ["sh", "-c", "python -m autograder \"$@\"; status=$?; chown -R --reference=\"$OUT\" \"$OUT\"; exit $status", "--"]
